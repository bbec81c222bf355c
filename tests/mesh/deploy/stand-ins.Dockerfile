# Stand-ins for the images that a machine with no registry cannot pull. Each has the user, the paths
# and the command of the real one.
ARG BASE=scratch

FROM ${BASE} AS busybox
RUN (command -v busybox || (apt-get update && apt-get install -y busybox)) && ln -s busybox /bin/wget

FROM busybox AS prometheus
COPY prometheus /usr/bin/
RUN install -d -o nobody /prometheus
USER nobody
ENTRYPOINT ["/bin/prometheus"]
CMD ["--config.file=/etc/prometheus/prometheus.yml", "--storage.tsdb.path=/prometheus"]

# It holds no Grafana. It shows the password that Grafana would be given, and answers the health check.
FROM busybox AS grafana
RUN install -d -o 472 /var/lib/grafana \
 && mkdir -p /www/api && touch /www/api/health \
 && printf '#!/bin/sh\ncp "$GF_SECURITY_ADMIN_PASSWORD__FILE" /tmp/given\nexec busybox httpd -f -p 3000 -h /www\n' >/run.sh \
 && chmod +x /run.sh
USER 472
STOPSIGNAL SIGKILL

# It runs the llama-server of an environment that is mounted at /llama.
FROM busybox AS llama-server
RUN mkdir /app \
 && printf '#!/bin/sh\nexec /llama/bin/llama-server "$@"\n' >/app/llama-server \
 && printf '#!/bin/sh\nfor url; do :; done\nexec wget -q -Y off -O - "$url"\n' >/usr/bin/curl \
 && chmod +x /app/llama-server /usr/bin/curl
ENTRYPOINT ["/app/llama-server"]

# It runs the PostgreSQL of an environment that is mounted at /postgres, and also at the path
# that is compiled into it, which may lie in root's home.
FROM ${BASE} AS postgres
RUN groupadd --gid 999 postgres && useradd --uid 999 --gid postgres postgres \
 && install -d -o postgres -g postgres -m 1777 /var/lib/postgresql /var/run/postgresql \
 && mkdir /docker-entrypoint-initdb.d && chmod o+x /root
COPY docker-entrypoint.sh /usr/local/bin/
ENV PATH=${PATH}:/postgres/bin PGDATA=/var/lib/postgresql/18/docker
VOLUME /var/lib/postgresql
STOPSIGNAL SIGINT

FROM ${BASE} AS builder
COPY micromamba /usr/bin/
COPY ca-certificates.crt /etc/ssl/certs/
ENV MAMBA_ROOT_PREFIX=/opt/conda SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt \
    PIP_CERT=/etc/ssl/certs/ca-certificates.crt CONDA_SSL_VERIFY=/etc/ssl/certs/ca-certificates.crt
