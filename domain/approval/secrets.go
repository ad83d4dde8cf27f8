package approval

import (
	"path"
	"slices"
	"strings"

	"icode/ports"
)

// holdsSecrets reports whether reading a file, or all of a folder, may reveal credentials.
func (at places) holdsSecrets(file string) bool {
	parts := names(file)
	if len(parts) == 0 {
		return false
	}
	name, spelled := plainName(parts[len(parts)-1]), "/"+strings.Join(parts, "/")+"/"
	stem, extension := strings.TrimSuffix(name, path.Ext(name)), path.Ext(name)
	switch {
	case name == ".env" || strings.HasPrefix(name, ".env.") || strings.HasPrefix(name, ".env-"):
		return !isOneOf(extension, ".example .sample .template .env-example .env-sample .env-template")
	case isOneOf(extension, ".env .tfvars"): // such as prod.env; the last two are what people search code for
		return !isOneOf(stem, "example sample template process import.meta")
	case extension == ".pub":
		return false
	case isSecretName(name), isSecretKind(stem, extension),
		name == "environ" && parts[0] == "proc",
		name == "cookies" && !ports.Within(at.project, file),
		isOneOf(name, "config config.worktree") && slices.Contains(parts, ".git") && !slices.Contains(parts, "refs"),
		isOneOf(stem, "secrets .secrets") && isDataFormat(extension) && !slices.Contains(parts, "templates"),
		isStartUpFile(name) && below(at.userHome, name, parts):
		return true
	}
	return hasPart(spelled, secretPlaces) || strings.Contains(spelled, "/appdata/roaming/github cli/") ||
		at.isStored(parts) ||
		below(at.home, "models", parts) || below(at.home, "mcp.json", parts) || below(at.home, "mcp-tokens", parts)
}

const secretPlaces = ".ssh .gnupg .aws .azure .oci .config/gcloud .config/gh .config/glab-cli .config/hub " +
	".config/doctl .config/op .config/rclone .config/sops .config/github-copilot " +
	".config/containers/auth.json .kube/config " +
	".docker/config.json .git/hooks .codex/auth.json .gemini/oauth_creds.json opencode/auth.json .pi/agent/auth.json " +
	".kiki/config.toml .m2/settings.xml .gradle/gradle.properties .composer/auth.json .config/composer/auth.json " +
	".bundle/config huggingface/token huggingface/stored_tokens .kaggle .config/fish/config.fish " +
	".config/fish/fish_variables .password-store library/keychains .local/share/keyrings " +
	"appdata/roaming/gcloud appdata/roaming/gnupg microsoft/credentials microsoft/protect psreadline " +
	"etc/shadow etc/environment run/secrets"

func isSecretName(name string) bool {
	return name == "login data" || isOneOf(name,
		".envrc .flaskenv .dev.vars .git-credentials .npmrc .pypirc .netrc _netrc .authinfo .dockercfg .htpasswd "+
			".pgpass .my.cnf .mylogin.cnf .s3cfg .boto .terraformrc .databrickscfg .vault-token .vault_pass .secrets "+
			".claude.json kubeconfig wp-config.php application_default_credentials.json "+
			".bash_history .zsh_history fish_history .python_history .node_repl_history .psql_history .mysql_history "+
			"cookies.txt cookies.sqlite cookies.binarycookies logins.json key4.db wallet.dat")
}

func isSecretKind(stem, extension string) bool {
	stem = strings.ReplaceAll(stem, "-", "_")
	switch {
	case isOneOf(stem, "id_rsa id_ed25519 id_ecdsa id_dsa id_ed25519_sk id_ecdsa_sk"),
		isOneOf(extension, ".key .p8 .p12 .pfx .ppk .jks .keystore .keytab .ovpn .kubeconfig .tfstate .kdbx"),
		isOneOf(extension, ".keychain .keychain-db .wallet"):
		return true
	case extension == ".pem":
		return containsOneOf(stem, "key priv")
	case isOneOf(stem, "credentials .credentials"):
		return extension == "" || isDataFormat(extension)
	case isOneOf(extension, ".json .backup") && isOneOf(path.Ext(stem), ".tfvars .tfstate .tfrc"),
		extension == ".json" && containsOneOf(stem, "client_secret service_account serviceaccountkey adminsdk"):
		return true
	}
	return isOneOf(extension, ".csv .txt .json .xlsx .pdf") &&
		isOneOf(stem, "bank_account bank_accounts bank_statement credit_card credit_cards card_numbers")
}

func isDataFormat(extension string) bool { return isOneOf(extension, ".json .ini .yaml .yml .toml") }

// isStartUpFile knows the files of a home folder in which people export their keys.
func isStartUpFile(name string) bool {
	return isOneOf(strings.TrimSuffix(name, ".local"),
		".bashrc .bash_profile .bash_login .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin .exports")
}

// IsSecretVariable reports whether a variable's name says that it may hold a credential.
func IsSecretVariable(name string) bool {
	name = strings.ToLower(name)
	if isOneOf(name, "pwd oldpwd") {
		return false
	}
	for word := range strings.SplitSeq(name, "_") {
		if isOneOf(word, "key keys auth authorization session pass pwd pw pat dsn jwt bearer creds webhook") {
			return true
		}
	}
	isAddress := strings.HasSuffix(name, "_url") || strings.HasSuffix(name, "_uri")
	const stores = "database db_ mongo redis postgres pg_ sql amqp rabbit broker smtp elastic"
	return (isAddress && containsOneOf(name, stores)) ||
		containsOneOf(name, "token secret password passwd passphrase cookie apikey accesskey privatekey credential") ||
		containsOneOf(name, "connection_string connectionstring")
}
