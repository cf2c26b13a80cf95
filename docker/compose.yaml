# Neo4j, the explorer and an optional Dask cluster. docs/deployment.md says how to use them.
name: vasari

x-image: &image
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-client: &client
  <<: *image
  environment: &connection
    VASARI_NEO4J_URI: bolt://neo4j:7687
    VASARI_NEO4J_PASSWORD: ${VASARI_NEO4J_PASSWORD:?Choose a password of 8 or more characters}
  depends_on:
    neo4j:
      condition: service_healthy

services:
  neo4j:
    image: neo4j:2026.10.2-community
    restart: unless-stopped
    stop_grace_period: 2m
    environment:
      NEO4J_AUTH: neo4j/${VASARI_NEO4J_PASSWORD:?Choose a password of 8 or more characters}
      NEO4J_server_memory_heap_max__size: ${VASARI_NEO4J_HEAP:-1g}
      NEO4J_server_memory_pagecache_size: ${VASARI_NEO4J_PAGE_CACHE:-2g}
      NEO4J_db_query_default__language: CYPHER_5
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_size: 32m
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_db_checkpoint_interval_time: 10s
      NEO4J_db_checkpoint_interval_tx: "100"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
      - logs:/logs
    healthcheck:
      # The credentials go by the environment, which a process list does not show.
      test:
        - CMD-SHELL
        - NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell "RETURN 1"
      interval: 30s
      timeout: 20s
      start_period: 1m

  # One command at a time: docker compose run --rm vasari run /paintings
  vasari:
    <<: *client
    profiles: [command]
    networks: [default, cluster]
    volumes:
      - workspace:/workspace
      - type: bind
        source: ${VASARI_PAINTINGS:?Name the directory of paintings}
        target: /paintings
        read_only: true

  explorer:
    <<: *client
    command: [explore, --host, 0.0.0.0, --port, "8000", --no-browser]
    environment:
      <<: *connection
      VASARI_EXPLORER_TOKEN: ${VASARI_EXPLORER_TOKEN:-}
    restart: unless-stopped
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - workspace:/workspace
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
      interval: 30s
      timeout: 10s
      start_period: 30s

  scheduler:
    <<: *image
    profiles: [cluster]
    entrypoint: [dask, scheduler, --port, "8786", --no-dashboard]
    restart: unless-stopped
    networks: [cluster]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8787/health')"]
      interval: 10s
      timeout: 5s

  worker:
    <<: *image
    profiles: [cluster]
    entrypoint: [dask, worker, "tcp://scheduler:8786", --nthreads, "1", --dashboard-address, ":8790"]
    restart: unless-stopped
    networks: [cluster]
    depends_on:
      scheduler:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8790/health')"]
      interval: 30s
      timeout: 10s
      start_period: 30s
    deploy:
      replicas: 2

networks:
  # Dask runs any code that it is sent, so it has no published port and no way out.
  cluster:
    internal: true

volumes:
  graph:
  logs:
  workspace:
