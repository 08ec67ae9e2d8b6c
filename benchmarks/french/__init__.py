"""The bundled model's data. The TSV files in this folder are model-written.

`test.tsv` was written before the others, whose writers did not see it.
"""
