# The targets "perturb" and "velocity" of both workflows. Included just before `start`, with
# EXPRESSION, NETWORK, ACTIVITY and SCORED_LABELS set; and AS_GENE_SETS, the options with which
# aucell reads the network, and REGION_ACTIVITY, both of which may be empty.

$(call inputs,PSEUDOTIME PATHS)
$(call texts,ROOT)
$(call setting,KNOCKOUT)
$(call options,perturb-sim,PERTURB_OPTIONS)
$(call options,perturb-shift,SHIFT_OPTIONS)
$(call options,pseudotime,PSEUDOTIME_OPTIONS)
$(call options,grnvel,VELOCITY_OPTIONS)
$(call options,arrow-grid,ARROW_OPTIONS)
$(if $(filter velocity $(OUT)/velocity/%,$(MAKECMDGOALS)),$(call need,PSEUDOTIME ROOT))

.PHONY: perturb velocity

# ---- Knock-outs ----

perturb: $(OUT)/settings.tsv $(addprefix $(OUT)/perturb/,tfs.txt log2fc.tsv arrows.tsv)

SIMULATE := perturb-sim --network $(NETWORK) --seed $(SEED) $(PERTURB_OPTIONS)
USES_SIMULATION := $(NETWORK) $(EXPRESSION) $(call uses,SEED PERTURB_OPTIONS)

$(OUT)/perturb/screen.tsv: $(USES_SIMULATION) $(SCORED_LABELS)
	$(SIMULATE) --screen --labels $(SCORED_LABELS) $(EXPRESSION) $(SAVE)

ifdef KNOCKOUT
# A misspelt name should not wait for the network.
$(OUT)/perturb/tfs.txt: $(OUT)/genes.txt $(call uses,KNOCKOUT)
	{ echo '#tf'; for tf in $(KNOCKOUT); do grep -xF -e "$$tf" $< || \
		{ echo "KNOCKOUT: there is no gene '$$tf'; $< lists those that there are" >&2; exit 1; }; \
	done; } $(SAVE)
else
# The TF that shifts a label most.
$(OUT)/perturb/tfs.txt: $(OUT)/perturb/screen.tsv $(call uses,KNOCKOUT)
	awk -F '\t' 'NR > 1 && $$4 * $$4 >= most { most = $$4 * $$4; tf = $$1 "\n" } END { printf "#tf\n%s", tf }' $< $(SAVE)
endif

$(OUT)/perturb/log2fc.tsv: $(OUT)/perturb/tfs.txt $(USES_SIMULATION) $(SCORED_LABELS)
	$(SIMULATE) --tfs $< --write log2fc --labels $(SCORED_LABELS) $(EXPRESSION) $(SAVE)

$(OUT)/perturb/auc.tsv: $(OUT)/perturb/tfs.txt $(USES_SIMULATION) $(call uses,AUCELL_OPTIONS)
	$(SIMULATE) --tfs $< $(EXPRESSION) | aucell --sets $(NETWORK) $(AS_GENE_SETS) $(AUCELL_OPTIONS) $(SAVE)

$(OUT)/perturb/shifts.tsv: $(OUT)/perturb/auc.tsv $(ACTIVITY) $(OUT)/embedding.tsv $(call uses,SEED SHIFT_OPTIONS)
	perturb-shift --original $(ACTIVITY) --embedding $(OUT)/embedding.tsv --seed $(SEED) $(SHIFT_OPTIONS) $< $(SAVE)

$(OUT)/perturb/arrows.tsv: $(OUT)/perturb/shifts.tsv $(call uses,ARROW_OPTIONS)
	arrow-grid --embedding $(OUT)/embedding.tsv --min-length 0.15 $(ARROW_OPTIONS) $< $(SAVE)

# ---- GRN velocity ----

velocity: $(OUT)/settings.tsv $(addprefix $(OUT)/velocity/,rss.tsv curves.tsv arrows.tsv tf-arrows.tsv)

TIME_FILE := $(or $(PSEUDOTIME),$(OUT)/velocity/pseudotime.tsv)
VELOCITY := grnvel --genes $(ACTIVITY) $(addprefix --regions ,$(REGION_ACTIVITY)) --pseudotime $(TIME_FILE) \
	$(if $(PATHS),--paths $(PATHS) --labels $(SCORED_LABELS)) $(VELOCITY_OPTIONS)
USES_VELOCITY := $(EXPRESSION) $(ACTIVITY) $(REGION_ACTIVITY) $(if $(PSEUDOTIME),,$(TIME_FILE)) \
	$(if $(PATHS),$(SCORED_LABELS)) $(call uses,PSEUDOTIME PATHS VELOCITY_OPTIONS)

# ROOT is a label or else a cell. The published two components cannot follow several paths.
$(OUT)/velocity/pseudotime.tsv: $(OUT)/embedding.tsv $(SCORED_LABELS) $(call uses,ROOT PATHS PSEUDOTIME_OPTIONS)
	if cut -f 2 $(SCORED_LABELS) | grep -xF -e $(ROOT) >/dev/null; \
		then root='--labels $(SCORED_LABELS) --root-label'; else root=--root; fi; \
	pseudotime $$root $(ROOT) $(if $(PATHS),--diffusion-components 10) $(PSEUDOTIME_OPTIONS) $< $(SAVE)

$(OUT)/velocity/forces.tsv $(OUT)/velocity/curves.tsv: $(OUT)/velocity/%.tsv: $(USES_VELOCITY)
	$(VELOCITY) --write $* $(EXPRESSION) $(SAVE)

$(OUT)/velocity/rss.tsv: $(OUT)/velocity/forces.tsv $(SCORED_LABELS)
	rss --labels $(SCORED_LABELS) $< $(SAVE)

$(OUT)/velocity/arrows.tsv $(OUT)/velocity/tf-arrows.tsv: $(OUT)/embedding.tsv $(USES_VELOCITY) $(call uses,ARROW_OPTIONS)
	$(VELOCITY) --write vectors --embedding $< $(EXPRESSION) | \
		arrow-grid --embedding $< --grid 50 --neighbours 10 --offset 0.1 $(if $(filter arrows.tsv,$(@F)),--sum) $(ARROW_OPTIONS) $(SAVE)
