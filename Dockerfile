# The full image has the compiler that better-sqlite3 needs where it has no prebuilt binary.
FROM node:20-bookworm AS build
WORKDIR /opt/turnreel
ENV NEXT_TELEMETRY_DISABLED=1 TURNREEL_SKIP_PREPARE=1
COPY package.json package-lock.json ./
COPY scripts scripts
RUN npm ci --include=dev
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:20-bookworm-slim
WORKDIR /opt/turnreel
COPY --from=build /opt/turnreel/package.json /opt/turnreel/LICENSE ./
COPY --from=build /opt/turnreel/node_modules node_modules
COPY --from=build /opt/turnreel/bin bin
COPY --from=build /opt/turnreel/dist dist
RUN chmod +x bin/turnreel.js \
  && ln -s /opt/turnreel/bin/turnreel.js /usr/local/bin/turnreel \
  && install -d -m 700 -o node -g node /data

# On this address the first start makes an admin key, and writes it to /data/admin-key.
ENV NODE_ENV=production TURNREEL_DATA=/data TURNREEL_HOST=0.0.0.0
# The user "node", as a number, which Kubernetes can check.
USER 1000:1000
VOLUME /data
EXPOSE 4318 4317
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.TURNREEL_PORT || 4318}/healthz`).then((reply) => process.exit(reply.ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["turnreel"]
CMD ["serve"]
