FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/yaosc && /opt/yaosc/bin/pip install --no-cache-dir /source

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home yaosc && install -d -o yaosc -m 700 /data
COPY --from=build /opt/yaosc /opt/yaosc
COPY docker/yaosc /usr/local/bin/yaosc
# A checkout on Windows loses the mode.
RUN chmod 755 /usr/local/bin/yaosc
# There is no VOLUME, since Railway refuses one. Instead YAOSC_IMAGE makes `serve` check that SQLite is on a volume.
ENV YAOSC_DATA_DIR=/data YAOSC_IMAGE=1
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
    CMD python -c "import urllib.request; urllib.request.urlopen('http://127.0.0.1:${PORT:-8000}/healthz')"
CMD ["sh", "-c", "exec yaosc serve --host 0.0.0.0 --port ${PORT:-8000}"]
