package argocd

// SCMProviderGenerator lists the repositories of an organisation at one git provider.
type SCMProviderGenerator struct {
	Github          *SCMGithub          `json:"github,omitempty"`
	Gitlab          *SCMGitlab          `json:"gitlab,omitempty"`
	Gitea           *SCMGitea           `json:"gitea,omitempty"`
	Bitbucket       *SCMBitbucket       `json:"bitbucket,omitempty"`
	BitbucketServer *SCMBitbucketServer `json:"bitbucketServer,omitempty"`
	AzureDevOps     *SCMAzureDevOps     `json:"azureDevOps,omitempty"`
	AWSCodeCommit   *SCMAWSCodeCommit   `json:"awsCodeCommit,omitempty"`
	CloneProtocol   string              `json:"cloneProtocol,omitempty"`
	Filters         []SCMFilter         `json:"filters,omitempty"`
	Polled          `json:",inline"`
}

// PullRequestGenerator lists the open pull requests of a repository at one git provider.
type PullRequestGenerator struct {
	Github                      *PullRequestGithub          `json:"github,omitempty"`
	GitLab                      *PullRequestGitLab          `json:"gitlab,omitempty"`
	Gitea                       *PullRequestGitea           `json:"gitea,omitempty"`
	Bitbucket                   *PullRequestBitbucket       `json:"bitbucket,omitempty"`
	BitbucketServer             *PullRequestBitbucketServer `json:"bitbucketServer,omitempty"`
	AzureDevOps                 *PullRequestAzureDevOps     `json:"azuredevops,omitempty"`
	ContinueOnRepoNotFoundError bool                        `json:"continueOnRepoNotFoundError,omitempty"`
	Filters                     []PullRequestFilter         `json:"filters,omitempty"`
	Polled                      `json:",inline"`
}

// Filters on what a git provider lists.
type (
	// SCMFilter picks repositories.
	SCMFilter struct {
		RepositoryMatch string   `json:"repositoryMatch,omitempty"`
		BranchMatch     string   `json:"branchMatch,omitempty"`
		LabelMatch      string   `json:"labelMatch,omitempty"`
		PathsExist      []string `json:"pathsExist,omitempty"`
		PathsDoNotExist []string `json:"pathsDoNotExist,omitempty"`
	}
	// PullRequestFilter picks pull requests.
	PullRequestFilter struct {
		BranchMatch       string `json:"branchMatch,omitempty"`
		TargetBranchMatch string `json:"targetBranchMatch,omitempty"`
		TitleMatch        string `json:"titleMatch,omitempty"`
	}
	// TagFilter picks repositories by an AWS tag.
	TagFilter struct {
		Key   string `json:"key" schema:"required"`
		Value string `json:"value,omitempty"`
	}
)

// Ways to reach a git provider.
type (
	// SecretRef is one key of a Secret.
	SecretRef struct {
		SecretName string `json:"secretName" schema:"required"`
		Key        string `json:"key" schema:"required"`
	}
	// ConfigMapKeyRef is one key of a ConfigMap.
	ConfigMapKeyRef struct {
		ConfigMapName string `json:"configMapName" schema:"required"`
		Key           string `json:"key" schema:"required"`
	}
	// TokenAccess is an API address and its token.
	TokenAccess struct {
		API      string     `json:"api,omitempty"`
		TokenRef *SecretRef `json:"tokenRef,omitempty"`
	}
	// TLSAccess says how a provider's certificate is checked.
	TLSAccess struct {
		Insecure bool             `json:"insecure,omitempty"`
		CARef    *ConfigMapKeyRef `json:"caRef,omitempty"`
	}
	// BasicAuth is a user and a password.
	BasicAuth struct {
		Username    string    `json:"username" schema:"required"`
		PasswordRef SecretRef `json:"passwordRef" schema:"required"`
	}
	// BearerToken is a token alone.
	BearerToken struct {
		TokenRef SecretRef `json:"tokenRef" schema:"required"`
	}
	// BitbucketAccess is either way to log in to Bitbucket.
	BitbucketAccess struct {
		BasicAuth   *BasicAuth   `json:"basicAuth,omitempty"`
		BearerToken *BearerToken `json:"bearerToken,omitempty"`
	}
	// BitbucketProject is a project on a Bitbucket Server.
	BitbucketProject struct {
		API             string `json:"api" schema:"required"`
		Project         string `json:"project" schema:"required"`
		BitbucketAccess `json:",inline"`
		TLSAccess       `json:",inline"`
	}
	// GiteaOwner is a user or organisation on a Gitea server.
	GiteaOwner struct {
		API      string     `json:"api" schema:"required"`
		Owner    string     `json:"owner" schema:"required"`
		TokenRef *SecretRef `json:"tokenRef,omitempty"`
		Insecure bool       `json:"insecure,omitempty"`
	}
)

// The organisation whose repositories are listed, for each provider.
type (
	// SCMGithub is a GitHub organisation.
	SCMGithub struct {
		Organization         string `json:"organization" schema:"required"`
		AppSecretName        string `json:"appSecretName,omitempty"`
		AllBranches          bool   `json:"allBranches,omitempty"`
		ExcludeArchivedRepos bool   `json:"excludeArchivedRepos,omitempty"`
		TokenAccess          `json:",inline"`
	}
	// SCMGitlab is a GitLab group.
	SCMGitlab struct {
		Group                 string `json:"group" schema:"required"`
		Topic                 string `json:"topic,omitempty"`
		AllBranches           bool   `json:"allBranches,omitempty"`
		IncludeSubgroups      bool   `json:"includeSubgroups,omitempty"`
		IncludeSharedProjects *bool  `json:"includeSharedProjects,omitempty"`
		IncludeArchivedRepos  bool   `json:"includeArchivedRepos,omitempty"`
		TokenAccess           `json:",inline"`
		TLSAccess             `json:",inline"`
	}
	// SCMGitea is a Gitea organisation.
	SCMGitea struct {
		GiteaOwner           `json:",inline"`
		AllBranches          bool `json:"allBranches,omitempty"`
		ExcludeArchivedRepos bool `json:"excludeArchivedRepos,omitempty"`
	}
	// SCMBitbucket is a Bitbucket Cloud workspace.
	SCMBitbucket struct {
		Owner          string    `json:"owner" schema:"required"`
		User           string    `json:"user" schema:"required"`
		AppPasswordRef SecretRef `json:"appPasswordRef" schema:"required"`
		AllBranches    bool      `json:"allBranches,omitempty"`
	}
	// SCMBitbucketServer is a Bitbucket Server project.
	SCMBitbucketServer struct {
		BitbucketProject `json:",inline"`
		AllBranches      bool `json:"allBranches,omitempty"`
	}
	// SCMAzureDevOps is an Azure DevOps team project.
	SCMAzureDevOps struct {
		Organization   string    `json:"organization" schema:"required"`
		TeamProject    string    `json:"teamProject" schema:"required"`
		API            string    `json:"api,omitempty"`
		AccessTokenRef SecretRef `json:"accessTokenRef" schema:"required"`
		AllBranches    bool      `json:"allBranches,omitempty"`
	}
	// SCMAWSCodeCommit is an AWS account.
	SCMAWSCodeCommit struct {
		Region      string      `json:"region,omitempty"`
		Role        string      `json:"role,omitempty"`
		TagFilters  []TagFilter `json:"tagFilters,omitempty"`
		AllBranches bool        `json:"allBranches,omitempty"`
	}
)

// The repository whose pull requests are listed, for each provider.
type (
	// PullRequestGithub is a GitHub repository.
	PullRequestGithub struct {
		Owner         string   `json:"owner" schema:"required"`
		Repo          string   `json:"repo" schema:"required"`
		AppSecretName string   `json:"appSecretName,omitempty"`
		Labels        []string `json:"labels,omitempty"`
		TokenAccess   `json:",inline"`
	}
	// PullRequestGitLab is a GitLab project.
	PullRequestGitLab struct {
		Project          string   `json:"project" schema:"required"`
		PullRequestState string   `json:"pullRequestState,omitempty"`
		Labels           []string `json:"labels,omitempty"`
		TokenAccess      `json:",inline"`
		TLSAccess        `json:",inline"`
	}
	// PullRequestGitea is a Gitea repository.
	PullRequestGitea struct {
		GiteaOwner `json:",inline"`
		Repo       string   `json:"repo" schema:"required"`
		Labels     []string `json:"labels,omitempty"`
	}
	// PullRequestBitbucket is a Bitbucket Cloud repository.
	PullRequestBitbucket struct {
		API             string `json:"api,omitempty"`
		Owner           string `json:"owner" schema:"required"`
		Repo            string `json:"repo" schema:"required"`
		BitbucketAccess `json:",inline"`
	}
	// PullRequestBitbucketServer is a Bitbucket Server repository.
	PullRequestBitbucketServer struct {
		BitbucketProject `json:",inline"`
		Repo             string `json:"repo" schema:"required"`
	}
	// PullRequestAzureDevOps is an Azure DevOps repository.
	PullRequestAzureDevOps struct {
		Organization string   `json:"organization" schema:"required"`
		Project      string   `json:"project" schema:"required"`
		Repo         string   `json:"repo" schema:"required"`
		Labels       []string `json:"labels,omitempty"`
		TokenAccess  `json:",inline"`
	}
)
