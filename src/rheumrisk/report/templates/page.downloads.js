// Copying and downloading a table or a figure. Only what the page shows can leave it.
const SIMULATED = "simulated" in document.body.dataset;
const DOTS_PER_INCH = 300, PIXELS_PER_INCH = 96;

// A plain number is written as one. Text that a spreadsheet would run as a formula gets an apostrophe.
function forSpreadsheet(text, isNumber) {
  if (isNumber && /^−?[\d,]+(\.\d+)?(e−?\+?\d+)?$/.test(text)) return text.replaceAll(",", "").replaceAll("−", "-");
  return /^\s*[=+\-@]/.test(text) ? `'${text}` : text;
}

// Every row, whatever is being searched for, and then the caption and footnotes.
function tableLines(exhibit) {
  const rows = [...exhibit.querySelector("table").rows].map(
    row => [...row.cells].map(cell => forSpreadsheet(textOf(cell), "value" in cell.dataset)));
  const notes = [textOf(exhibit.querySelector("figcaption"))];
  for (let next = exhibit.nextElementSibling; next?.matches(".note"); next = next.nextElementSibling) notes.push(textOf(next));
  if (SIMULATED) notes.push("SIMULATED DATA");
  return [...rows, [], ...notes.map(note => [forSpreadsheet(note, false)])];
}

function delimited(lines, separator) {
  const quoted = text => /[";]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
  return lines.map(cells => cells.map(quoted).join(separator) + "\r\n").join("");
}

function copyTable(exhibit) {
  const lines = tableLines(exhibit), table = made("table"), width = lines[0].length;
  for (const cells of lines) {
    table.insertRow().append(...cells.map(text => made("td", {textContent: text, colSpan: cells.length === 1 ? width : 1})));
  }
  // Excel would otherwise read a label such as 1-2 as a date.
  for (const cell of table.querySelectorAll("tr > :first-child")) cell.setAttribute("style", "mso-number-format:'\\@'");
  const forms = {"text/plain": delimited(lines, "\t"), "text/html": table.outerHTML};
  const blobs = Object.entries(forms).map(([type, text]) => [type, new Blob([text], {type})]);
  return navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
}

function asPng(image) {
  const scale = DOTS_PER_INCH / PIXELS_PER_INCH;
  const canvas = made("canvas", {width: image.naturalWidth * scale, height: image.naturalHeight * scale});
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise(done => canvas.toBlob(done));
}

function download(name, address) {
  made("a", {href: address, download: (SIMULATED ? "simulated-" : "") + name}).click();
}

// Each button's words and what it does.
function exportsOf(exhibit) {
  const image = exhibit.querySelector("img");
  if (image) {
    return {
      "Copy": () => navigator.clipboard.write([new ClipboardItem({"image/png": asPng(image)})]),
      "Download PNG": async () => download(`${image.dataset.figure}.png`, URL.createObjectURL(await asPng(image))),
      "Download SVG": () => download(`${image.dataset.figure}.svg`, image.src),
    };
  }
  // The byte-order mark tells Excel that the file is UTF-8.
  const csv = () => new Blob(["\ufeff", delimited(tableLines(exhibit), ",")], {type: "text/csv"});
  return {"Copy": () => copyTable(exhibit), "Download CSV": () => download(`${exhibit.id}.csv`, URL.createObjectURL(csv()))};
}

function exportButtons(exhibit, status) {
  return Object.entries(exportsOf(exhibit)).map(([words, act]) => {
    const button = made("button", {type: "button", textContent: words, ariaLabel: `${words}: ${exhibit.dataset.label}`});
    button.addEventListener("click", async () => {
      try {
        await act();
        if (words === "Copy") status.textContent = "Copied.";
      } catch {
        status.textContent = "The browser did not allow that.";
      }
    });
    return button;
  });
}
