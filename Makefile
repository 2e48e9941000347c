VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX ?= $(HOME)/.local
GOOS := $(shell go env GOOS)
GOARCH := $(shell go env GOARCH)
BINARY := bin/runnel$(shell go env GOEXE)
RELEASE := runnel-$(VERSION)-$(GOOS)-$(GOARCH)
GOLANGCI_LINT_VERSION := v2.13.0
GOLANGCI_LINT ?= .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

.PHONY: build demo test lint bench corpus install dist

build:
	go build -trimpath -ldflags "-s -w -X main.version=$(VERSION)" -o $(BINARY) ./cmd/runnel

demo: build
	rm -rf bin/demo
	$(BINARY) init bin/demo
	$(BINARY) lsp check --project-dir bin/demo
	$(BINARY) build --project-dir bin/demo
	$(BINARY) lineage member_activity.fees_paid --project-dir bin/demo

test:
	go test ./...

lint: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run ./... ./testdata/projects

.tools/golangci-lint-%/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

# make bench DBT=dbt SQB=sqb PYTHON=python3 PROJECT=../shop SUITES="cold editing"
bench: build
	go run ./cmd/bench -runnel $(BINARY) -dbt "$(DBT)" -dbt2 "$(DBT2)" -sqb "$(SQB)" -python "$(PYTHON)" \
		$(if $(PROJECT),-project "$(PROJECT)") $(BENCH_FLAGS) $(SUITES)

# make corpus FOLDER=../projects
corpus:
	go run ./cmd/corpus $(CORPUS_FLAGS) "$(FOLDER)"

install: build
	mkdir -p "$(PREFIX)/bin"
	install $(BINARY) "$(PREFIX)/bin/"

dist: build
	rm -rf dist
	mkdir -p dist/$(RELEASE)
	cp -R $(BINARY) README.md CHANGELOG.md LICENSE docs dist/$(RELEASE)/
	tar -C dist -czf dist/$(RELEASE).tar.gz $(RELEASE)
	rm -r dist/$(RELEASE)
