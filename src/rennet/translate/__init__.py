"""The translator, and the pipeline that takes a text through the model."""
