PYTHON ?= python3
BIN := .venv/bin
# The first two make OpenBLAS pick older kernels, which would slow the peers. The third would make each
# launch compile our modules again, while installed libraries come compiled.
TIMED := env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE -u PYTHONDONTWRITEBYTECODE \
	ML_ETUDES_THREADS=2 OMP_NUM_THREADS=2 $(BIN)/python -m

.PHONY: run test test-server lint bench bench-kernels bench-demos bench-progress bench-pages bench-load

run: .venv/.run
	$(BIN)/streamlit run streamlit_app.py $(FLAGS)

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist loadfile

test-server: .venv/.server
	$(BIN)/pytest --postgres tests/server tests/progress

lint: .venv/.server
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Side by side, these would time each other.
.NOTPARALLEL:
bench: bench-kernels bench-demos bench-progress bench-pages

# As in the app.
bench-demos: export OPENBLAS_NUM_THREADS := 1
bench-kernels bench-demos bench-progress bench-pages: bench-%: .venv/.bench
	$(TIMED) benchmarks.$* $(FLAGS)

bench-load: .venv/.server
	$(TIMED) benchmarks.load $(FLAGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ML Études needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -r requirements.txt
	@touch $@

.venv/.dev: EXTRAS := dev
.venv/.bench: EXTRAS := dev,bench
.venv/.server: EXTRAS := dev,server,server-tests
.venv/.dev .venv/.bench .venv/.server: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e '.[$(EXTRAS)]'
	@touch $@
