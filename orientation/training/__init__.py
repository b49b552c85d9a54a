"""Makes the model. `fit_fusion` needs scikit-learn alone; the network needs the `train` extra."""
