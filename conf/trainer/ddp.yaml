defaults:
  - auto

strategy: ddp
devices: auto  # every GPU; on a CPU, give a number of processes
num_nodes: 1
