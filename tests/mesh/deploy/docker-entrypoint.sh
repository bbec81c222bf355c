#!/bin/sh
# For the stand-in of PostgreSQL's image. Like the real one at its first start, it wants a password,
# trusts local callers, and runs the set-up scripts on a server that has only a socket.
set -eu

if [ ! -s "$PGDATA/PG_VERSION" ]; then
  : "${POSTGRES_PASSWORD:?}"
  initdb --username=postgres --encoding=UTF8 --auth=trust --no-sync -c "listen_addresses=*"
  echo "host all all all scram-sha-256" >>"$PGDATA/pg_hba.conf"
  pg_ctl start --options="-c listen_addresses="
  for script in /docker-entrypoint-initdb.d/*.sql; do
    psql --set=ON_ERROR_STOP=1 --file="$script"
  done
  pg_ctl stop
fi
exec "$@"
