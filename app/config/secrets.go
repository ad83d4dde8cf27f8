package config

import (
	"icode/domain/approval"
	"icode/domain/secrets"
)

// Secrets is what the configuration and an environment say of the user's credentials.
func (c *Config) Secrets(environment []string) secrets.Environment {
	dotenv, _ := c.Values.dotenv() // Warnings has the fault
	variables, keys := c.Catalog.Set().Credentials(approval.IsSecretVariable)
	return secrets.Environment{
		Variables: environment, Dotenv: dotenv, ModelVariables: variables, ModelKeys: keys,
		IsSecret: approval.IsSecretVariable,
	}
}
