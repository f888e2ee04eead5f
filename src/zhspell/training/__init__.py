"""The DataModule, LightningModules, losses and the experiment that joins them."""
