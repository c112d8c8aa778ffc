#!/bin/sh
# Score one StereOBJ-1M class. Edit the settings here, or give them in the environment:
#   input_json=hammer.json data=/data/stereobj_1m sh command_evaluate_add_s_single_class.sh

input_json=${input_json:-}  # the submission, in the single-class form
data=${data:-}              # the data set's root, with split/ and objects/
gt_dir=${gt_dir:-$data}     # the folder of labelled sequences
split=${split:-val}
gpu=${gpu:-}                # CUDA devices, such as 0; empty means the CPU

exec "${PYTHON:-python3}" "$(dirname "$0")/evaluate_add_s_single_class.py" \
    --input_json "${input_json:?set it to the submission}" \
    --data "${data:?set it to the root of the data set}" \
    --gt_dir "$gt_dir" --split "$split" --gpu "$gpu" "$@"
