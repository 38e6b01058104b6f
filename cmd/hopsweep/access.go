package main

import (
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/internal/client"
	"github.com/hopsweep/hopsweep/internal/credentials"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

const tokenVariable = "HOPSWEEP_TOKEN"

// accessFlags say which coordinator to talk to, and as whom.
type accessFlags struct {
	role                   credentials.Role // of the token to take from a data directory
	file, dir, coordinator string
}

func addAccessFlags(cmd *cobra.Command, role credentials.Role) *accessFlags {
	a := &accessFlags{role: role}
	cmd.Flags().StringVar(&a.file, "token-file", "", fmt.Sprintf("a `file` with a token, such as %s.token (default $%s)", role, tokenVariable))
	cmd.Flags().StringVar(&a.dir, "data", "", "on the coordinator's machine, its data `directory`, to take the token from")
	cmd.Flags().StringVar(&a.coordinator, "coordinator", "", "the coordinator's `HOST:PORT` (default the token's)")
	cmd.MarkFlagsMutuallyExclusive("token-file", "data")
	return a
}

// words returns the flags as they were given.
func (a *accessFlags) words() (words []string) {
	for _, flag := range [][]string{{"--token-file", a.file}, {"--data", a.dir}, {"--coordinator", a.coordinator}} {
		if flag[1] != "" {
			words = append(words, flag...)
		}
	}
	return words
}

// token returns the token, and where its coordinator is.
func (a *accessFlags) token() (token *credentials.Token, addresses []string, err error) {
	switch {
	case a.file != "":
		token, err = credentials.ReadToken(a.file)
	case a.dir != "":
		if token, err = credentials.ReadToken(credentials.TokenFile(a.dir, a.role)); errors.Is(err, os.ErrNotExist) {
			err = fmt.Errorf("%w; start 'hopsweep coordinator' on that directory first", err)
		}
	case os.Getenv(tokenVariable) != "":
		if token, err = credentials.ParseToken(os.Getenv(tokenVariable)); err != nil {
			err = fmt.Errorf("%s: %w", tokenVariable, err)
		}
	default:
		err = fmt.Errorf("a token is needed: give --token-file with a copy of the coordinator's %s.token, --data on its machine, or set %s", a.role, tokenVariable)
	}
	switch {
	case err != nil:
		return nil, nil, err
	case a.coordinator == "":
		return token, token.Addresses, nil
	}
	return token, []string{a.coordinator}, checkAddresses("coordinator", a.coordinator)
}

func (a *accessFlags) workerToken() (token *credentials.Token, addresses []string, err error) {
	if token, addresses, err = a.token(); err == nil && token.Role != credentials.Worker {
		err = fmt.Errorf("the %s token cannot work: use worker.token", token.Role)
	}
	return token, addresses, err
}

func checkAddresses(flag string, addresses ...string) error {
	for _, address := range addresses {
		if host, port, err := net.SplitHostPort(address); err != nil || host == "" || port == "" {
			return fmt.Errorf("--%s needs HOST:PORT, with the port", flag)
		}
	}
	return nil
}

// call runs some calls on a connection of their own.
func (a *accessFlags) call(calls func(client.Client) error) error {
	token, addresses, err := a.token()
	if err != nil {
		return err
	}
	conn, err := token.Dial(addresses)
	if err != nil {
		return err
	}
	defer conn.Close()
	return credentials.Explain(calls(client.Client{SweepServiceClient: pb.NewSweepServiceClient(conn)}), addresses)
}
