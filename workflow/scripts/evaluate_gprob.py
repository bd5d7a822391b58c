from rheumrisk.genetics.diagnosis import diagnosis_table, score_patients
from rheumrisk.genetics.gprob import GprobModel
from rheumrisk.genetics.gprob_study import evaluate, known_cases, simulate_cases
from rheumrisk.genetics.settings import Gprob
from rheumrisk.pipeline.job import job
from rheumrisk.store import read_record, write_table, write_tables

outputs, params = snakemake.output, snakemake.params

with job(snakemake.log):
    settings, model = Gprob(**params.gprob), read_record(GprobModel, snakemake.input.model)
    samples = {"simulation": simulate_cases(model, settings.simulate, params.seed)}
    if settings.patients:
        scored, people = score_patients(model, settings.patients, settings.min_overlap)
        write_table(diagnosis_table(model, scored.sums, people), outputs.diagnoses)
        if "diagnosis" in people:
            samples["patients"] = known_cases(model, scored.sums, people)
    write_tables(evaluate(model, samples, settings.panels, params.seed), outputs)
