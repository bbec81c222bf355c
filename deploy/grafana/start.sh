#!/bin/sh
# Starts Grafana with a random password for `admin`, made at the first start.
set -eu

password_file=/var/lib/grafana/admin-password
if [ ! -s "$password_file" ]; then
  (umask 077 && od -An -N16 -tx1 /dev/urandom | tr -d ' ' >"$password_file")
fi
echo "Log in as admin. For the password, run: docker compose exec grafana cat $password_file"
export GF_SECURITY_ADMIN_PASSWORD__FILE="$password_file"
exec /run.sh "$@"
