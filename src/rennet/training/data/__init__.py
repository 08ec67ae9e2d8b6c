"""What a model learns from: examples, real and made up, and their batches. No torch."""
