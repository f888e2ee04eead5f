# Arguments of Lightning's Trainer. Add others with a plus: +trainer.accumulate_grad_batches=4
accelerator: auto
devices: 1
precision: auto  # bf16 where the device has it, fp16 on an older GPU, else fp32
