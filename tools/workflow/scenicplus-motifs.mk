# The target "motifs", and the comparison of conditions in both assays. Part of scenicplus-run.

$(call target,motifs)
$(call options,MOTIF_ACTIVITY_OPTIONS,motif-activity)
$(call options,SITE_OPTIONS,motif-sites)

WITH_SEQUENCES = $(if $(REGION_FASTA),--sequences $(REGION_FASTA),--genome $(call need,GENOME REGION_FASTA)) \
	$(WITH_CHROM_ALIASES)
# The motifs that gave each TF its regions, if the run knows them.
WITH_TF_MOTIFS = --motifs $(call need,MOTIFS) \
	$(if $(NETWORK),--annotation $(call need,MOTIF2TF),\
	$(foreach kind,direct extended,--tf-motifs $(OUT)/cistromes/$(kind)-motifs.tsv))
ATAC_CELL_LABELS := $(if $(UNPAIRED),$(OUT)/atac-cell-labels.tsv,$(SCORED_LABELS))

# The scores of motif-score tell the GC content of their regions.
RANKS_TOO := $(filter motif-activity,$(RANKING_STEP))
$(call step,motif-activity,motifs/activity.tsv $(if $(RANKS_TOO),$(ALSO_RANKING))):
	$(if $(PIPES_SCORES),motif-score $(SCAN) |) $(if $(RANKS_TOO),$(ALSO_RANK)) motif-activity --scores $(or $(SCORE_INPUT),$(call need,SCORES)) \
		$(if $(and $(PREBUILT),$(GENOME)),$(WITH_SEQUENCES),$(WITH_CHROM_ALIASES)) $(MOTIF_ACTIVITY_OPTIONS) $(OUT)/atac.tsv

$(call step,motif-specificity,motifs/rss.tsv):
	$(call quietly,rss --labels $(ATAC_CELL_LABELS) $(WITH_MIN_SHARED_CELLS) $(OUT)/motifs/activity.tsv)

$(call step,sites,motifs/sites.bed):
	motif-sites --network $(RUN_NETWORK) $(WITH_TF_MOTIFS) $(WITH_SEQUENCES) $(SITE_OPTIONS)

$(call step,tf-pairs,motifs/tf-pairs.tsv):
	tf-pairs --matrix $(SAMPLED_TOPICS) $(WITH_TF_MOTIFS) $(WITH_SEQUENCES) $(RUN_NETWORK)

ifdef CONDITION_COLUMN
compare_atac = $(call compare,$(if $(UNPAIRED),ATAC_LABELS,LABELS),$1,$(OUT)/atac.tsv)

# From the counts, since a weak response gets no topic of its own.
$(call step,changed-regions,sets/changes.tsv):
	$(call compare_atac,$(TOPIC_LABELS)) --sets $(TOP_REGIONS) $(OUT)/atac.tsv

# Metacells mix the conditions, so the cells of separate assays are scored themselves.
$(call step,regulon-changes,changes/regulons.tsv):
	$(if $(UNPAIRED),aucell --sets $(RUN_NETWORK) --member gene $(AUCELL_OPTIONS) $(OUT)/rna.tsv |) \
		$(call compare,LABELS,$(OUT)/labels.tsv,$(OUT)/rna.tsv) $(if $(UNPAIRED),,$(ACTIVITY))

$(call step,region-changes,changes/regulon-regions.tsv):
	$(if $(UNPAIRED),aucell --sets $(RUN_NETWORK) --member region $(AUCELL_OPTIONS) $(OUT)/topics.tsv |) \
		$(call compare_atac,$(ATAC_CELL_LABELS)) $(if $(UNPAIRED),,$(REGION_ACTIVITY))

# A run with NETWORK= may have no motifs.
CAN_SCORE := $(and $(MOTIFS),$(GENOME)$(REGION_FASTA))
ifneq ($(PREBUILT)$(CAN_SCORE),)
$(call step,changed-region-hits,changes/top-motifs.tsv):
	ctx-recover --sets $(OUT)/sets/changes.tsv $(WITH_CHROM_ALIASES) $(CTX_OPTIONS) $(RANKING_FILE)
endif

ifneq ($(if $(PREBUILT),$(and $(SCORES),$(GENOME)),$(CAN_SCORE)),)
$(call step,motif-changes,changes/motifs.tsv):
	$(call compare_atac,$(ATAC_CELL_LABELS)) $(OUT)/motifs/activity.tsv
endif
endif
