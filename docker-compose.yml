# The team set-up. docs/deploying.md says how to start it.
name: faithreview

x-app: &app
  build: .
  restart: unless-stopped
  init: true
  # Any other setting in docs/settings.md can be given here.
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgresql://faithreview:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a long string of letters and digits}@postgres/faithreview
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD to a long string of letters and digits}@redis:6379/0
    FAITHREVIEW_URL: ${FAITHREVIEW_URL:-http://localhost:8000}
  volumes:
    - data:/data
    - models:/models
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

x-heartbeat: &heartbeat
  test: ["CMD-SHELL", "find heartbeat -newermt '30 seconds ago' | grep -q ."]
  interval: 10s
  start_period: 2m

services:
  web:
    <<: *app
    command: serve --host 0.0.0.0 --port 8000 --no-browser --no-worker --processes ${WEB_PROCESSES:-2}
    ports:
      # Only this machine and its proxy can reach it, unless you say otherwise.
      - "${PUBLISH_AT:-127.0.0.1:8000}:8000"
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 2m

  model-worker:
    <<: *app
    command: worker --lane model --heartbeat heartbeat
    healthcheck: *heartbeat

  waiting-worker:
    <<: *app
    command: worker --lane waiting --heartbeat heartbeat
    healthcheck: *heartbeat

  sweeper:
    <<: *app
    command: sweeper --heartbeat heartbeat
    healthcheck: *heartbeat

  postgres:
    image: postgres:17
    restart: unless-stopped
    # Docker's 64 MB is too little for parallel queries on large projects.
    shm_size: 256mb
    # By default its log would quote the rows and statements that it refuses.
    command: ["postgres", "-c", "log_error_verbosity=terse", "-c", "log_min_error_statement=panic"]
    environment:
      POSTGRES_USER: faithreview
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "faithreview"]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only wake-ups and cached counts, so it needs no disk.
    command: ["redis-server", "--save", "", "--requirepass", "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      test: ["CMD", "redis-cli", "-e", "ping"]
      interval: 5s

volumes:
  data:
  models:
  postgres:
