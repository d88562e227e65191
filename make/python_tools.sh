#!/bin/sh
# usage: python_tools.sh FOLDER
# Installs the tests' Python packages in a virtual environment there, unless it has them already.
set -eu
wanted=testing/requirements.txt
cmp -s $wanted "$1/requirements.txt" && exit

echo "Installing $wanted in $1"
python3 -m venv "$1"
"$1/bin/pip" install --quiet --disable-pip-version-check --requirement $wanted
cp $wanted "$1"
