# The test of each TF, and the network of one seed with its false discovery rates. Part of
# scenicplus-run.

$(call options,TEST_OPTIONS,tf-test)

TESTED_MOTIFS := $(call by_method,--ranking $(RANKING_FILE),--decoys $(OUT)/evidence/motifs.tsv \
	--ranking $(if $(PIPES_SCORES),$(OUT)/evidence/ranking.tsv.gz,$(RANKING_FILE)))

$(call long_step,tf-tests,tf-tests.tsv):
	tf-test --accessibility $(SAMPLED_ATAC) $(TESTED_MOTIFS) --links $(OUT)/r2g.tsv \
		--annotation $(call need,MOTIF2TF) --extended-classes $(EXTENDED) --labels $(CELL_TYPES) \
		$(if $(UNPAIRED),--atac-labels $(OUT)/atac-cell-labels.tsv) \
		$(if $(CELL_SAMPLES),--samples $(CELL_SAMPLES)) $(WITH_MIN_SHARED_CELLS) $(WITH_IGNORE_CASE) \
		$(WITH_CHROM_ALIASES) $(WITH_GC_SOURCE) $(TEST_OPTIONS) $(if $(UNPAIRED),$(SAMPLED_RNA),$(EXPRESSION))

$(call step,$(ONE_NETWORK_ROLE),$(ONE_NETWORK_FILE) $(ONE_TABLE_FILE)):
	grn-fdr --tests $(OUT)/tf-tests.tsv --summary $(OUT)/$(ONE_TABLE_FILE) \
		$(OUT)/eregulons-direct.tsv $(OUT)/eregulons-extended.tsv
