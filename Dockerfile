FROM python:3.11-slim

# Chromium paints the charts of PowerPoint slides. Its version follows Debian's security updates.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium fonts-noto-color-emoji \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . .
ARG EXTRAS=""
RUN pip install --no-cache-dir --constraint requirements.txt ".${EXTRAS:+[$EXTRAS]}" \
    && useradd --create-home --uid 1000 polardash \
    && install --directory --owner polardash /workspace

USER 1000
WORKDIR /home/polardash
ENV POLARDASH_HOME=/workspace
VOLUME /workspace
EXPOSE 8050
HEALTHCHECK --interval=30s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8050/health')"]
ENTRYPOINT ["polardash"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]
