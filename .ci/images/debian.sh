# shellcheck shell=bash
# For recipes that start from a minimal Debian, and add packages of Debian's or conda-forge's.
suite=$(. /etc/os-release && echo "$VERSION_CODENAME")
cache=/var/cache/loopyard-ci

debian_inputs() {
  echo "$suite"
  cat "${BASH_SOURCE[0]}"
}

# debian ROOT [PACKAGE...]
# The packages are only unpacked: what their scripts would link, the recipe must.
debian() {
  local root=$1 base=$cache/debian-$suite.tar mirror debs deb
  shift
  exec 8>"$base.lock"
  flock 8
  if [[ -z $(find "$cache" -maxdepth 1 -name apt-updated -mmin -10) ]]; then
    apt-get update -qq
    touch "$cache/apt-updated"
  fi
  if [[ -f $base ]]; then
    tar --extract --numeric-owner --file "$base" --directory "$root"
  else
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' "Codename: $suite" 'Label: Debian' | sed -n 1p)
    mmdebstrap --quiet --variant=minbase --hook-dir=/usr/share/mmdebstrap/hooks/merged-usr \
      "$suite" "$root" "${mirror:?apt knows no Debian mirror}" >/dev/null
    # This keeps the machine's mirror and resolver out of the image.
    truncate --size 0 "$root"/etc/{apt/sources.list,hostname,resolv.conf}
    tar --create --numeric-owner --file "$base.partial" --directory "$root" .
    mv "$base.partial" "$base"
  fi

  debs=$root/tmp/debs
  mkdir -p "$debs/partial"
  apt-get install -qq --download-only --no-install-recommends -o APT::Sandbox::User=root \
    -o Dir::State::status="$root/var/lib/dpkg/status" -o Dir::Cache::archives="$debs" "$@" >/dev/null
  exec 8>&-
  for deb in "$debs"/*.deb; do
    [[ -f $deb ]] || continue
    dpkg-deb --fsys-tarfile "$deb" | tar --extract --keep-directory-symlink --directory "$root"
  done
  rm -rf "$debs" "$root"/usr/share/{doc,info,locale,man}/*
}

# conda ROOT ARGUMENT...
# Installs into /opt/conda of the image.
conda() {
  local root=$1
  shift
  micromamba create --quiet --yes --always-copy --override-channels --channel conda-forge \
    --prefix "$root/opt/conda" --relocate-prefix /opt/conda "$@" >/dev/null
  rm -rf "$root"/opt/conda/{conda-meta,include,share/doc,share/man}
}

# on_path ROOT PROGRAM...
on_path() {
  local root=$1
  shift
  ln -s "$@" "$root/usr/local/bin/"
}
