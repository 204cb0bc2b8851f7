# Build from the repository's root: docker build -f deploy/Dockerfile -t homeadl .
# Debian rather than Alpine, for which scikit-learn has no Arm wheels.
FROM python:3.11-slim-bookworm

COPY pyproject.toml README.md /src/
COPY migrations /src/migrations
COPY homeadl /src/homeadl
RUN python -m venv /opt/homeadl && /opt/homeadl/bin/pip install --no-cache-dir /src
RUN install -d -o 1000 -g 1000 -m 700 /data

# The page listens on every address of the container, and so will not start without a password.
ENV PATH=/opt/homeadl/bin:$PATH HOMEADL_DATA_DIR=/data HOMEADL_WEB=0.0.0.0:8235 HOME=/tmp
USER 1000:1000
VOLUME /data
EXPOSE 8235
HEALTHCHECK --interval=1m --start-period=1m \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8235/health')"]
ENTRYPOINT ["homeadl"]
CMD ["run"]
