FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/yaosc && /opt/yaosc/bin/pip install --no-cache-dir /source

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home yaosc && install -d -o yaosc -m 700 /data
COPY --from=build /opt/yaosc /opt/yaosc
# A container cannot see the address at which people reach it, so it has to be told.
ENV PATH=/opt/yaosc/bin:$PATH YAOSC_DATA_DIR=/data YAOSC_PUBLIC_URL=http://localhost:8000
USER yaosc
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["yaosc", "serve", "--host", "0.0.0.0", "--port", "8000"]
