# The Home Assistant add-on (see config.yaml). For Docker by itself, use deploy/Dockerfile.
FROM python:3.11-slim-bookworm

COPY pyproject.toml README.md /src/
COPY migrations /src/migrations
COPY homeadl /src/homeadl
RUN python -m venv /opt/homeadl && /opt/homeadl/bin/pip install --no-cache-dir /src

COPY deploy/addon/start.py /opt/homeadl/start.py
CMD ["/opt/homeadl/bin/python", "/opt/homeadl/start.py", \
     "--supervisor", "http://supervisor", "--ingress", "172.30.32.2", \
     "--web", "0.0.0.0:8235", "--data", "/data"]
