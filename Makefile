# Needs only make and Python 3.11 or newer. Name another Python with `make PYTHON=python3.12 lab`.
PYTHON ?= python3
# On Linux, pip's default torch brings gigabytes of CUDA, so this index is tried first.
# `make TORCH_INDEX= lab` skips it.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := .venv/$(SCRIPTS)
READY := .venv/ready
COLAB := .venv-colab
# The tests run in two processes with a thread each, which is quicker than the reverse.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1
NBVAL := -q -n 2 --dist loadscope --nbval --nbval-current-env
# Each notebook starts a new Python, which must not compile the library again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: lab install test test-play test-browser test-colab lint notebooks site

lab: $(READY)
	$(BIN)/fairkit lab

install: $(READY)

test: $(READY)
	$(ONE_THREAD) $(BIN)/pytest $(NBVAL) tests notebooks/*.ipynb notebooks/workshops/solutions

test-play: $(READY)
	$(ONE_THREAD) $(BIN)/pytest -q -n 2 tests/course/play_lessons.py

test-browser: site
	$(ONE_THREAD) $(BIN)/pytest -q -n 2 --dist loadgroup tests/browser/in_*.py

# The learner's copies are left out, since other versions print tables differently.
test-colab: $(COLAB)/ready
	$(ONE_THREAD) $(COLAB)/$(SCRIPTS)/pytest $(NBVAL) tests notebooks/solutions

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: $(READY)
	$(ONE_THREAD) $(BIN)/python -m fairkit.course.tools.building $(LESSONS)

site: $(READY)
	$(ONE_THREAD) $(BIN)/python -m website

$(BIN)/pip $(COLAB)/$(SCRIPTS)/pip:
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('fairkit needs Python 3.11 or newer.')"
	$(PYTHON) -m venv $(dir $(@D))

$(READY): constraints.txt pyproject.toml | $(BIN)/pip
	$(install)

$(COLAB)/ready: $(COLAB)/constraints.txt pyproject.toml
	$(install)

$(COLAB)/constraints.txt: constraints-colab.txt constraints.txt | $(COLAB)/$(SCRIPTS)/pip
	awk -F== '!seen[$$1]++' $^ > $@

# Installs fairkit into the target's folder, with the first prerequisite as its constraints.
define install
$(if $(and $(TORCH_INDEX),$(filter Linux,$(shell uname -s))),$(try_cpu_torch))
$(@D)/$(SCRIPTS)/python -m pip install --constraint $< --editable ".[dev]"
touch $@
endef

try_cpu_torch = $(@D)/bin/python -m pip install --constraint $< --index-url $(TORCH_INDEX) \
	--no-deps --retries 0 --timeout 5 torch || echo "No CPU build of torch was found. Taking pip's default."
