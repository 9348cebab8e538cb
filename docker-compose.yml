# `docker compose up -d` serves http://localhost:8000. With YAOSC_DOMAIN and `--profile https`, Caddy serves the internet.
# Settings go in a .env file beside this one: see docs/server.md.
services:
  app:
    build: .
    user: yaosc
    restart: unless-stopped
    depends_on:
      database:
        condition: service_healthy
    ports:
      - "${YAOSC_LISTEN:-127.0.0.1}:8000:8000"
    environment:
      DATABASE_URL: postgres://yaosc@database/yaosc
      DATABASE_PASSWORD_FILE: /secrets/database-password
      YAOSC_DOMAIN: ${YAOSC_DOMAIN:-}
      YAOSC_PUBLIC_URL: ${YAOSC_PUBLIC_URL:-}
      # Counts only with an https address. A proxy on this computer arrives from Docker's gateway, whose address varies.
      YAOSC_TRUSTED_PROXY: ${YAOSC_TRUSTED_PROXY:-*}
      YAOSC_CLIENT_IP_HEADER: ${YAOSC_CLIENT_IP_HEADER:-}
      YAOSC_SIGNUP: ${YAOSC_SIGNUP:-}
      YAOSC_SETUP_CODE: ${YAOSC_SETUP_CODE:-}
      YAOSC_BACKUPS: ${YAOSC_BACKUPS:-daily}
      YAOSC_RATE_LIMIT: ${YAOSC_RATE_LIMIT:-}
      YAOSC_STORAGE_LIMIT: ${YAOSC_STORAGE_LIMIT:-}
      YAOSC_EMAIL_URL: ${YAOSC_EMAIL_URL:-}
      YAOSC_EMAIL_FROM: ${YAOSC_EMAIL_FROM:-}
      YAOSC_DISCORD_PUBLIC_KEY: ${YAOSC_DISCORD_PUBLIC_KEY:-}
      YAOSC_DISCORD_APP_ID: ${YAOSC_DISCORD_APP_ID:-}
      YAOSC_DISCORD_SECRET: ${YAOSC_DISCORD_SECRET:-}
      YAOSC_SECRET_KEY: ${YAOSC_SECRET_KEY:-}
      YAOSC_DEBUG: ${YAOSC_DEBUG:-}
    volumes:
      - data:/data
      - secrets:/secrets:ro
    networks: [default, private]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  caddy:
    profiles: [https]
    image: caddy:2
    restart: unless-stopped
    depends_on: [app]
    # Without a domain, Caddy's own complaint would be about the Caddyfile's syntax.
    command: [sh, -c, ': "$${YAOSC_DOMAIN:?set it to your domain}"; exec caddy run --config /etc/caddy/Caddyfile']
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      YAOSC_DOMAIN: ${YAOSC_DOMAIN:-}
    volumes:
      - ./docker/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  database:
    image: postgres:17
    restart: unless-stopped
    depends_on:
      password:
        condition: service_completed_successfully
    environment:
      POSTGRES_USER: yaosc
      POSTGRES_PASSWORD_FILE: /secrets/database-password
    healthcheck:
      # Over TCP, because the image's first-run server answers on its socket before it is ready.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=yaosc]
      interval: 5s
      retries: 20
    volumes:
      - database:/var/lib/postgresql/data
      - secrets:/secrets:ro
    networks: [private]

  # Makes a random password for the database on the first start, then exits.
  password:
    image: postgres:17
    entrypoint: [sh, -c]
    command:
      - test -s /secrets/database-password || head -c 33 /dev/urandom | base64 > /secrets/database-password
    volumes:
      - secrets:/secrets
    network_mode: none

networks:
  private:
    internal: true

volumes:
  certificates:
  data:
  database:
  secrets:
