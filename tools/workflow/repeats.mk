# RUNS=N: the run is the first of N repeats, and its NETWORK is their consensus. Each later repeat
# is the same workflow called with REPEAT=k, in a folder repeats/k that holds links to the files in
# SHARED. The workflow's rule for the network of one seed makes ONE_NETWORK.

ifdef REPEAT
ONE_NETWORK := $(NETWORK)
else ifeq ($(RUNS),1)
ONE_NETWORK := $(NETWORK)
$(NETWORK): $(call uses,RUNS)
else
ONE_NETWORK := $(OUT)/repeats/1/$(notdir $(NETWORK))
REPEATS := $(patsubst %,$(OUT)/repeats/%/$(notdir $(NETWORK)),$(shell seq 2 $(RUNS)))
SHARED = rna.tsv rna-cells.txt genes.txt motifs.txt expression.tsv $(notdir $(CELL_TYPES) $(CELL_CHECKS))
RUN_REPEAT = $(MAKE) -f $(call quote,$(firstword $(MAKEFILE_LIST))) --no-print-directory REPEAT=$(notdir $(@D)) $@

# Whatever makes the first repeat stale makes the others so. Each logs its own steps.
$(REPEATS): private SHELL := /bin/sh
$(REPEATS): $(ONE_NETWORK)
	mkdir -p $(@D) && cd $(@D) && for file in $(SHARED) $(ALSO_SHARED); do \
		if [ -e ../../$$file ]; then ln -sfn ../../$$file $$file || exit; fi; done
# A plus shares the jobs of -j with the repeat, but would also run it under -n.
ifeq ($(findstring n,$(filter-out -%,$(firstword $(MAKEFLAGS)))),)
	+$(RUN_REPEAT)
else
	$(RUN_REPEAT)
endif

$(NETWORK): $(ONE_NETWORK) $(REPEATS) $(call uses,RUNS CONSENSUS_OPTIONS)
	grn-consensus --summary $(OUT)/support.tsv $(CONSENSUS_OPTIONS) $(ONE_NETWORK) $(REPEATS) $(SAVE)
endif
