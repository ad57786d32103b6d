"""Float preflight: predicting Linger's export of a float model, so that the pipeline can judge that."""
