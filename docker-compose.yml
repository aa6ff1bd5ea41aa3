# The team set-up. docs/settings.md says how to start it.
name: faithreview

x-app: &app
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://faithreview:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a long string of letters and digits}@postgres/faithreview
    REDIS_URL: redis://redis:6379/0
    FAITHREVIEW_URL: ${FAITHREVIEW_URL:-http://localhost:8000}
  volumes:
    - data:/data
    - models:/models
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *app
    command: serve --host 0.0.0.0 --no-browser --no-worker
    ports:
      - "8000:8000"
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://localhost:8000/healthz')"]
      start_period: 30s

  model-worker:
    <<: *app
    command: worker --lane model

  waiting-worker:
    <<: *app
    command: worker --lane waiting

  postgres:
    image: postgres:17
    restart: unless-stopped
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
    # It carries only wake-ups, so it needs no disk.
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

volumes:
  data:
  models:
  postgres:
