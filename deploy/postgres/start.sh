#!/bin/sh
# Starts PostgreSQL. The first start makes MISA's password, and the URL that the services read.
set -eu

random() { od -An -N16 -tx1 /dev/urandom | tr -d ' '; }

cd /etc/misa-database
if [ ! -s url ]; then
  random >password
  echo "postgresql://misa:$(cat password)@postgres/misa" >url
  sync password url
fi
# Nobody needs the superuser's password: inside this container, psql asks for none.
POSTGRES_PASSWORD=$(random) exec docker-entrypoint.sh "$@"
