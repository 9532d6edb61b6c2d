# The network as SCENIC infers it, from expression and databases to pruned.tsv. Part of scenic-run.

$(call setting,SAMPLE_CELLS,,gbm-imp --sample-cells)
$(call choice,RULES,pyscenic paper scenicplus,link-select --rules)
$(call options,TF2G_OPTIONS,gbm-imp)
$(call options,LINK_OPTIONS,link-select)
$(call options,CISTROME_OPTIONS,cistrome)

ifneq ($(METHOD),evidence)

$(call long_step,tf-links,links.tsv,regulators $(EXPRESSION) $(OUT)/tfs.txt $(OUT)/targets.txt):
	gbm-imp $(SHARD) --regulators $(OUT)/tfs.txt --targets $(OUT)/targets.txt \
		--method $(METHOD:published=grnboost2) $(WITH_SAMPLE_CELLS) --seed $(SEED) $(TF2G_OPTIONS) $(EXPRESSION) | \
		link-cor $(if $(filter paper,$(RULES)),--method spearman) --matrix $(EXPRESSION)

$(call step,modules,modules.tsv):
	link-select $(WITH_RULES) $(if $(REPRESSORS),--sign both) $(LINK_OPTIONS) $(OUT)/links.tsv

define enrich
$$(call step,ctx-hits,hits/$1.tsv hits/$1-statistics.tsv.gz):
	$$(RECOVER) --sets $$(OUT)/modules.tsv --statistics $$(OUT)/hits/$1-statistics.tsv.gz \
		--own-motifs $$(OUT)/annotation.tsv.gz $$(call ranking_of,$1)
endef
$(foreach database,$(DATABASES),$(eval $(call enrich,$(database))))

$(call step,pruned,pruned.tsv regulon-motifs.tsv):
	cistrome --annotation $(call need,MOTIF2TF) --modules $(OUT)/modules.tsv --motifs $(OUT)/motifs.txt \
		--tf-motifs $(OUT)/regulon-motifs.tsv $(WITH_EXTENDED) $(WITH_IGNORE_CASE) $(CISTROME_OPTIONS) \
		$(DATABASES:%=$(OUT)/hits/%.tsv)

endif
