# From the repository's root: docker build -f scripts/deploy/Dockerfile -t hopsweep .
FROM docker.io/library/golang:1.26 AS build
WORKDIR /source
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /image/bin/ ./cmd/hopsweep \
    && scripts/notices /image/bin/hopsweep >/image/NOTICES.txt \
    && cp LICENSE /image \
    && mkdir /data

FROM scratch
COPY --from=build /image /
# A new Docker volume takes this directory's owner.
COPY --from=build --chown=65532:65532 /data /data
ENV PATH=/bin
USER 65532:65532
ENTRYPOINT ["hopsweep"]
