// Nothing here tells of the owner's machine.
import { home } from "#host";

export default {
  EOL: "\n",
  homedir: () => home,
  tmpdir: () => `${home}/tmp`,
  platform: () => "linux",
  type: () => "Linux",
  arch: () => "wasm32",
  release: () => "0.0.0",
  hostname: () => "rockpool",
  userInfo: () => ({ username: "plugin", homedir: home, uid: 1000, gid: 1000, shell: null }),
};
