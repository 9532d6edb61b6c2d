# The network of METHOD=evidence, from topics and motif scores to eregulons-direct.tsv and
# eregulons-extended.tsv. Part of scenicplus-run.

$(call input,CONTACTS,Hi-C contacts,link-abc --contacts)
$(call setting,MIN_LINK_SCORE,0.001,link-select --threshold)
$(call setting,SITE_SHARE,0.2,tf-targets --sites)
$(call options,ABC_OPTIONS,link-abc)
$(call options,TARGET_OPTIONS,tf-targets)

ifneq ($(METHOD),evidence)
$(if $(CONTACTS),$(call refuse,CONTACTS= needs METHOD=evidence))
else

# ---- Accessibility without the noise of sampling ----

$(call long_step,refitted-topics,evidence/topics.tsv):
	lda-refit --matrix $(SAMPLED_ATAC) $(SAMPLED_TOPICS)

ifdef UNPAIRED
REFITTED := $(OUT)/evidence/accessibility.tsv
WITH_CELL_FACTS := --metacells
$(call step,refitted-accessibility,evidence/accessibility.tsv):
	$(ATAC_METACELLS) $(OUT)/evidence/topics.tsv
else
REFITTED := $(OUT)/evidence/topics.tsv
WITH_CELL_FACTS := $(WITH_SAMPLES_IN_LABELS)
endif

WITH_MATCHING := $(WITH_MIN_SHARED_CELLS) $(WITH_IGNORE_CASE) $(WITH_CHROM_ALIASES)

# ---- Regions to genes ----

$(call long_step,region-links,r2g.tsv):
	link-abc $(SPACE_GENES) $(filter --all-types --ids,$(SPACE_OPTIONS)) --expression $(EXPRESSION) \
		$(if $(HAS_SPACE),--pairs $(OUT)/search-space.tsv) $(WITH_CONTACTS) $(WITH_CELL_FACTS) \
		$(WITH_MATCHING) $(ABC_OPTIONS) $(REFITTED)

ifndef HAS_SPACE
$(call step,search-space,search-space.tsv):
	cut -f 1,2,5 $(OUT)/r2g.tsv | sed '1s/source\(.\)target/region\1gene/'
endif

$(call step,selected-links,r2g-selected.tsv):
	link-select $(WITH_MIN_LINK_SCORE) $(or $(WITH_MIN_RHO),--min-rho 0.05) --sign positive --to links \
		$(LINK_OPTIONS) $(OUT)/r2g.tsv

# ---- The sites of each motif ----

# The motifs of expressed TFs, by the widest limits that a later step could be given. Others, taken at
# even steps, make up the 1,000 decoys of tf-test. The method has no use for the rest.
$(call step,used-motifs,evidence/motifs.tsv):
	$(call enrich_all_motifs,$(OUT)/genes.txt) --classes direct,$(EXTENDED) --max-qvalue 1 --tf-motifs - -o /dev/null | \
		awk -F '\t' -v OFS='\t' 'NR == FNR { print $$1, $$2; n_used += FNR > 1 && !used[$$2]++; next } \
		FNR > 1 && !($$0 in used) { others[++n] = $$0 } \
		END { for (i = 1; i <= n; i++) if ((owed += 1000 - n_used) >= n) { owed -= n; print "decoys", others[i] } }' \
		- $(OUT)/motifs.txt

ifdef PIPES_SCORES
SITE_DATABASE := $(OUT)/evidence/sites.tsv.gz
$(call long_step,site-ranking,evidence/sites.tsv.gz evidence/ranking.tsv.gz,$(SCAN_SIZE)):
	motif-score $(SHARD) --tf-motifs $(OUT)/evidence/motifs.tsv $(SCAN) $(JOIN) | \
		$(call also,$(call rank_into,$(OUT)/evidence/ranking.tsv.gz)) \
		ctx-rank -q $(WITH_SITE_SHARE) --to order -o $(SITE_DATABASE)
else
SITE_DATABASE := $(or $(SCORE_FILE),$(RANKING))
endif

# ---- Cistromes and eRegulons: $1 is their kind, and $2 the classes of annotation ----

# Without a test, every TF of one lineage would seem to repress the genes of the others.
$(call step,repressors,evidence/repressors.txt):
	awk -F '\t' 'NR == 1 || ($$3 < 0 && $$8 != "nan" && $$8 <= 0.05) { print $$1 }' $(OUT)/tf-tests.tsv

define weigh_evidence
$$(call long_step,cistromes-$1,cistromes/$1.tsv cistromes/$1-annotation.tsv.gz cistromes/$1-motifs.tsv \
		evidence/$1-triplets.tsv evidence/$1-tfs.tsv evidence/$1-tf2g.tsv):
	printf '#set\tmotif\tmember\n' | cistrome --annotation $$(call need,MOTIF2TF) --classes $2 \
		--expressed $$(OUT)/genes.txt --motifs $$(OUT)/motifs.txt $$(WITH_IGNORE_CASE) \
		--annotation-out $$(OUT)/cistromes/$1-annotation.tsv.gz >/dev/null && \
	tf-targets --database $$(SITE_DATABASE) $$(WITH_SITE_SHARE) --annotation $$(call need,MOTIF2TF) \
		--classes $2 --kind $1 --topics $$(REFITTED) --links $$(OUT)/r2g-selected.tsv \
		--repressors $$(OUT)/evidence/repressors.txt $$(WITH_CELL_FACTS) $$(WITH_MATCHING) $$(WITH_MIN_RHO) --cistromes - \
		--tf-motifs $$(OUT)/cistromes/$1-motifs.tsv --details -o $$(OUT)/evidence/$1-triplets.tsv \
		--summary $$(OUT)/evidence/$1-tfs.tsv --tf-links $$(OUT)/evidence/$1-tf2g.tsv \
		$$(TARGET_OPTIONS) $$(EXPRESSION)

$$(call step,eregulons-$1,eregulons-$1.tsv):
	cut -f 1-9 $$(OUT)/evidence/$1-triplets.tsv
endef

$(eval $(call weigh_evidence,direct,direct))
$(eval $(call weigh_evidence,extended,$$(EXTENDED)))

$(call step,tf-links,tf2g.tsv):
	awk -F '\t' '!seen[$$1, $$2]++' $(OUT)/evidence/direct-tf2g.tsv $(OUT)/evidence/extended-tf2g.tsv

endif
