#!/bin/sh
# Score a merged StereOBJ-1M submission. Edit the settings here, or give them in the environment:
#   input_json=merged.json gt_json=val.json object_data=objects sh command_evaluate_add_s_overall.sh

input_json=${input_json:-}    # the submission, in the merged form
gt_json=${gt_json:-}          # the true poses, in the same form
object_data=${object_data:-}  # the folder of models
gpu=${gpu:-}                  # CUDA devices, such as 0; empty means the CPU

exec "${PYTHON:-python3}" "$(dirname "$0")/evaluate_add_s_overall.py" \
    --input_json "${input_json:?set it to the submission}" \
    --gt_json "${gt_json:?set it to the ground truth}" \
    --object_data "${object_data:?set it to the folder of models}" \
    --gpu "$gpu" "$@"
