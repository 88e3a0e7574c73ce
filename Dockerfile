FROM python:3.11-slim

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home --uid 1000 polardash \
    && install --directory --owner polardash /workspace

USER polardash
WORKDIR /home/polardash
ENV POLARDASH_HOME=/workspace
VOLUME /workspace
EXPOSE 8050
ENTRYPOINT ["polardash"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]
