# A Bayesian search for the best validation F-beta. Run it again for more trials of the same study.
optimizer.lr: tag(log, interval(3e-5, 4e-4))
lambda: interval(0.5, 1.0)
model.hide: interval(0.0, 0.3)
loss: plain,weighted,dynamic
hydra/sweeper: optuna
hydra.sweeper.direction: maximize
hydra.sweeper.n_trials: 20
hydra.sweeper.n_jobs: 1
hydra.sweeper.sampler.n_startup_trials: 5
hydra.sweeper.study_name: ${sweep}
hydra.sweeper.storage: "'sqlite:///${hydra.sweep.dir}/study.db'"
hydra.sweeper.max_failure_rate: 1.0
