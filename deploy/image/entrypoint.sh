#!/bin/sh
# Runs a command as the user `misa`, in the groups that own the GPU's device nodes. An image cannot
# know their numbers, which are the host's.
set -eu

[ "$(id -u)" = 0 ] || exec "$@"

device_groups() {
  for node in /dev/kfd /dev/dri/renderD* /dev/nvidia*; do
    # A node that is open to all needs no group, and its group is often root's.
    [ ! -c "$node" ] || find "$node" ! -perm -o=rw -printf '%G\n'
  done
}

# Those that `group_add` gave are kept.
groups=$({ id -g misa && device_groups && id -G | tr ' ' '\n' | grep -vx 0; } | sort -un | paste -sd,)
exec setpriv --reuid=misa --regid=misa --groups="$groups" --inh-caps=-all --no-new-privs "$@"
