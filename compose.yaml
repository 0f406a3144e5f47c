# Two Turnreel nodes behind nginx, on PostgreSQL and SeaweedFS. It shows the parts of a cluster on one machine, and
# listens on 127.0.0.1 without TLS. Keep the three secrets, since PostgreSQL takes its password only at its first start:
#
#   export POSTGRES_PASSWORD=$(openssl rand -hex 20) S3_ACCESS_KEY=$(openssl rand -hex 10) S3_SECRET_KEY=$(openssl rand -hex 20)
#   docker compose up -d --build --wait
#   docker compose exec turnreel-1 turnreel keys create --role admin
#
# The node that starts first also writes an admin key to its /data/admin-key. Save that key, and delete the file.
name: turnreel

x-s3-keys: &s3-keys
  AWS_ACCESS_KEY_ID: ${S3_ACCESS_KEY:?set it, for example to the output of "openssl rand -hex 10"}
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?set it, for example to the output of "openssl rand -hex 20"}

x-node: &node
  build: .
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    <<: *s3-keys
    AWS_REGION: us-east-1
    AWS_ENDPOINT_URL: http://s3:8333
    # --database-url and --archive-url. As variables they stay out of the process list, and commands see them too.
    TURNREEL_DATABASE_URL: postgres://turnreel:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres:5432/turnreel
    TURNREEL_ARCHIVE_URL: s3://turnreel/archive
  depends_on:
    postgres: { condition: service_healthy }
    s3: { condition: service_healthy }

services:
  turnreel-1: *node
  turnreel-2: *node

  balancer:
    image: nginx:1.28-alpine
    restart: unless-stopped
    # There is no TLS here, so only this machine may connect.
    ports: ["127.0.0.1:4318:4318", "127.0.0.1:4317:4317"]
    volumes:
      - ./deploy/nginx-balancer.conf:/etc/nginx/conf.d/default.conf:ro
      - ./deploy/nginx-proxy.conf:/etc/nginx/turnreel-proxy.conf:ro
    # nginx looks up the nodes' addresses once, so it restarts when they are made anew.
    depends_on:
      turnreel-1: { condition: service_healthy, restart: true }
      turnreel-2: { condition: service_healthy, restart: true }

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: turnreel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to letters and digits}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that sets up the database listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=turnreel]
      interval: 5s
      retries: 12

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    environment: *s3-keys
    command:
      - server
      - -dir=/data
      # Master, volume server and filer ask for no keys, so they stay inside the container.
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.peers=none
      - -master.telemetry=false
      - -master.volumePreallocate=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
    volumes: ["s3:/data"]
    healthcheck:
      # Healthy once the bucket exists. The first check that reaches the server makes it.
      test:
        - CMD-SHELL
        - >-
          echo s3.bucket.list | weed shell -master=127.0.0.1:9333 | grep -qw turnreel
          || { echo s3.bucket.create -name turnreel | weed shell -master=127.0.0.1:9333; exit 1; }
      interval: 10s
      timeout: 10s
      retries: 12

volumes:
  postgres:
  s3:
