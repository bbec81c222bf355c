#!/bin/sh
# Prints how many compilers may run at once. One can take 2 GB on a file that includes Torch.
awk -v cores="$(nproc)" '/^MemTotal/ { jobs = int($2 / 2000000)
  print (jobs < 1 ? 1 : jobs < cores ? jobs : cores) }' /proc/meminfo
