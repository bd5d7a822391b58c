"""Where NHANES files come from: CDC or a mirror, through the user's cache, or a folder."""

import gzip
import logging
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import platformdirs

from rheumrisk.addresses import files_in, is_remote, source_key, without_password
from rheumrisk.download import NotFoundError, download
from rheumrisk.errors import StudyError
from rheumrisk.files import write_atomically
from rheumrisk.nhanes.catalogue import known_checksums
from rheumrisk.nhanes.codebook import BrokenPageError, Codebook, parse_codebook
from rheumrisk.nhanes.xpt import BrokenFileError, Transport

CDC = "https://wwwn.cdc.gov/Nchs/Data/Nhanes/Public"
CDC_MORTALITY = "https://ftp.cdc.gov/pub/Health_Statistics/NCHS/datalinkage/linked_mortality"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Wanted:
    """A file, how to `read` its bytes by their name, and a check that raises if it is not as catalogued."""

    name: str
    first_year: int
    read: Callable[[bytes, str], Transport]
    check: Callable[[Transport], object]
    extension: str = "xpt"


def obtain(wanted: Wanted, source: str) -> Transport:
    """The file from `source`: "cdc", a mirror's address, or a folder."""
    if is_remote(source):
        return _through_cache(wanted, source)
    for path in files_in(source, [wanted.name], extension := wanted.extension):
        return wanted.read(path.read_bytes(), path.name)
    address = "/".join(_at_cdc(wanted.name, wanted.first_year, extension))
    raise StudyError(
        f"data.nhanes.source: '{source}' has no .{extension} or .{extension}.gz file for "
        f"{wanted.name}. CDC has it at {address}."
    )


def _through_cache(wanted: Wanted, source: str) -> Transport:
    known = known_checksums().get(wanted.name)
    verified = _cache() / f"{wanted.name}.{wanted.extension}"
    # A file that no sum vouches for is only ever used by studies that name the same source.
    unverified = _cache() / source_key(source) / verified.name
    for path in (verified, unverified):
        with suppress(FileNotFoundError, BrokenFileError):
            file = wanted.read(path.read_bytes(), path.name)
            if path == unverified or file.checksum == known:
                return file

    file = _download(
        wanted.name, wanted.first_year, wanted.extension, source, wanted.read, BrokenFileError
    )
    if source != "cdc" and known not in (None, file.checksum):
        raise StudyError(
            f"{wanted.name} from {without_password(source)} has SHA-256 {file.checksum[:12]}…, not "
            f"{str(known)[:12]}…. Set data.nhanes.source to cdc or to another mirror."
        )
    wanted.check(file)
    write_atomically(verified if file.checksum == known else unverified, file.content)
    log.info("Downloaded %s (%.1f MB)", wanted.name, len(file.content) / 1e6)
    return file


def obtain_codebook(name: str, first_year: int, source: str) -> Codebook:
    return obtain_page(name, first_year, source)[1]


def obtain_page(name: str, first_year: int, source: str) -> tuple[bytes, Codebook]:
    """The codebook page that lies beside a file, uncompressed, and its entries."""
    if not is_remote(source):
        for path in files_in(source, [name], "htm"):
            return _read_page(path.read_bytes(), path.name)
        address = "/".join(_at_cdc(name, first_year, "htm"))
        raise StudyError(
            f"data.nhanes.source: '{source}' has no {name}.htm, the codebook page that a variable "
            f"needs if it goes by CDC's name. Save it there from {address}."
        )
    cached = _cache() / source_key(source) / f"{name}.htm"
    with suppress(FileNotFoundError, BrokenPageError):
        return _read_page(cached.read_bytes(), cached.name)
    content, page = _download(name, first_year, "htm", source, _read_page, BrokenPageError)
    write_atomically(cached, content)
    log.info("Downloaded the codebook of %s", name)
    return content, page


def _read_page(content: bytes, name: str) -> tuple[bytes, Codebook]:
    try:
        content = gzip.decompress(content) if name.lower().endswith(".gz") else content
    except (OSError, EOFError, zlib.error) as error:
        raise BrokenPageError(f"{name} is damaged: {error}") from None
    return content, parse_codebook(content, name)


def _cache() -> Path:
    return platformdirs.user_cache_path("rheumrisk") / "nhanes"


def _at_cdc(name: str, first_year: int, extension: str) -> tuple[str, str]:
    """The address of the folder, and the file's path in it."""
    if extension == "dat":
        return CDC_MORTALITY, f"{name}.dat"
    return CDC, f"{first_year}/DataFiles/{name}.{extension}"


def _download[T](
    name: str,
    first_year: int,
    extension: str,
    source: str,
    parse: Callable[..., T],
    broken: type[StudyError],
) -> T:
    """`parse` takes the bytes and their `name`, and raises `broken` if they are not whole."""
    base, *paths = _at_cdc(name, first_year, extension)
    if source != "cdc":
        names = [f"{name}.{extension}", f"{name}.{extension}.gz"]
        spellings = [spell(each) for each in names for spell in (str, str.upper, str.lower)]
        base, paths = source.rstrip("/"), [*spellings, f"{name}.{extension.upper()}.gz", *paths]
    failures: list[StudyError] = []
    for path in paths:
        try:
            return download(f"{base}/{path}", partial(parse, name=Path(path).name), broken)
        except NotFoundError as error:
            failures.append(error)
        except broken as error:
            failures = [error]
            break
    raise StudyError(
        f"Could not get {name}.{extension} from {without_password(base)}: {failures[0]}. "
        "Check data.nhanes.source."
    )
