-- Run once, on a new server. MISA owns its database and is no superuser.
\set password `cat /etc/misa-database/password`
CREATE ROLE misa LOGIN PASSWORD :'password';
CREATE DATABASE misa OWNER misa ENCODING 'UTF8';
