# Vasari without a database: it uses the server that VASARI_NEO4J_URI names.
# From the repository's root: docker build -f docker/Dockerfile -t vasari .
FROM python:3.14-slim AS build
COPY pyproject.toml constraints.txt README.md LICENSE /source/
COPY vasari /source/vasari
RUN python -m venv /opt/vasari && /opt/vasari/bin/pip install --no-cache-dir \
    --constraint /source/constraints.txt "/source[cluster]"

FROM python:3.14-slim
RUN useradd --create-home --uid 1000 vasari && install -d -o vasari -g vasari /workspace
COPY --from=build /opt/vasari /opt/vasari
ENV PATH=/opt/vasari/bin:$PATH \
    VASARI_WORKSPACE=/workspace \
    NUMBA_CACHE_DIR=/workspace/cache/numba
USER vasari
WORKDIR /home/vasari
# The image holds the model, since Dask's workers have no route to the Hugging Face Hub.
ARG MODEL=google/siglip-base-patch16-224
ENV VASARI_MODEL=$MODEL
RUN [ "$MODEL" = none ] || python -c \
    "from vasari.ingest.vision.model_files import resolve_model; resolve_model('$MODEL')"
ENTRYPOINT ["vasari"]
CMD ["--help"]
