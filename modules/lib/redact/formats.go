package redact

// A format is a family of tokens that start with a fixed text.
type format struct {
	kind     string
	prefixes string // separated by spaces
	body     func(byte) bool
	shortest int // of the body
}

func isKeyID(c byte) bool     { return isUpper(c) || isDigit(c) }
func isBraintree(c byte) bool { return isAlnum(c) || c == '$' }

// formats is tried in order, so a prefix stands before any shorter one that it starts with.
var formats = [...]format{
	// AI
	{"ANTHROPIC_KEY", "sk-ant-", isURLSafe, 20},
	{"OPENROUTER_KEY", "sk-or-", isURLSafe, 20},
	{"LANGFUSE_KEY", "sk-lf-", isURLSafe, 20},
	{"OPENAI_KEY", "sk-", isURLSafe, 20},
	{"OPENAI_KEY", "sess-", isAlnum, 36},
	{"HF_TOKEN", "hf_ api_org_", isAlnum, 28},
	{"GROQ_KEY", "gsk_", isAlnum, 30},
	{"XAI_KEY", "xai-", isURLSafe, 40},
	{"PERPLEXITY_KEY", "pplx-", isAlnum, 32},
	{"REPLICATE_TOKEN", "r8_", isURLSafe, 30},
	{"FIREWORKS_KEY", "fw_", isAlnum, 20},
	{"CEREBRAS_KEY", "csk-", isAlnum, 32},
	{"NVIDIA_KEY", "nvapi-", isURLSafe, 32},
	{"TOGETHER_KEY", "tgp_v1_", isURLSafe, 30},
	{"ANYSCALE_KEY", "esecret_", isURLSafe, 20},
	{"PINECONE_KEY", "pcsk_", isURLSafe, 30},
	{"LANGSMITH_KEY", "lsv2_ ls__", isURLSafe, 30},
	{"LLAMA_CLOUD_KEY", "llx-", isAlnum, 40},
	{"TAVILY_KEY", "tvly-", isURLSafe, 24},
	{"FIRECRAWL_KEY", "fc-", isAlnum, 32},
	{"VOYAGE_KEY", "pa-", isURLSafe, 40},
	{"JINA_KEY", "jina_", isURLSafe, 40},
	{"WANDB_KEY", "wandb_v1_", isURLSafe, 40},
	{"RUNPOD_KEY", "rpa_", isAlnum, 32},
	{"APIFY_TOKEN", "apify_api_", isAlnum, 30},

	// Cloud and hosting
	{"AWS_ACCESS_KEY", "AKIA ASIA ABIA ACCA", isKeyID, 16},
	{"AWS_SESSION_TOKEN", "IQoJb3JpZ2lu FwoGZXIvYXdz FQoGZXIvYXdz", isBase64, 60},
	{"AWS_BEDROCK_KEY", "ABSK bedrock-api-key-", isBase64, 60},
	{"AWS_MWS_TOKEN", "amzn.mws.", isURLSafe, 36},
	{"GOOGLE_KEY", "AIza AQ.Ab", isURLSafe, 30},
	{"GOOGLE_OAUTH_SECRET", "GOCSPX-", isURLSafe, 20},
	{"GOOGLE_OAUTH_TOKEN", "ya29. 1//0", isDotted, 30},
	{"FIREBASE_KEY", "APA91b", isURLSafe, 100},
	{"ALIBABA_KEY", "LTAI", isAlnum, 12},
	{"TENCENT_KEY", "AKID", isAlnum, 32},
	{"YANDEX_KEY", "AQVN y0_", isURLSafe, 35},
	{"DIGITALOCEAN_TOKEN", "dop_v1_ doo_v1_ dor_v1_", isAlnum, 40},
	{"CLOUDFLARE_TOKEN", "cfut_ cfat_ cfk_", isURLSafe, 36},
	{"CLOUDFLARE_TOKEN", "v1.0-", isURLSafe, 100},
	{"HEROKU_KEY", "HRKU-", isURLSafe, 30},
	{"FLY_TOKEN", "fo1_ fm1a_ fm1r_ fm2_", isEncoded, 40},
	{"NETLIFY_TOKEN", "nfp_ nfc_ nfo_ nfu_", isAlnum, 30},
	{"VERCEL_TOKEN", "vcp_ vck_ vca_ vci_ vcr_ vercel_blob_rw_", isURLSafe, 24},
	{"RENDER_KEY", "rnd_", isAlnum, 24},
	{"DENO_TOKEN", "ddp_ ddo_", isAlnum, 30},
	{"SUPABASE_KEY", "sbp_ sb_secret_", isURLSafe, 24},
	{"PLANETSCALE_TOKEN", "pscale_", isDotted, 30},
	{"NEON_KEY", "napi_", isAlnum, 40},
	{"AIVEN_PASSWORD", "AVNS_", isURLSafe, 16},
	{"DATABRICKS_TOKEN", "dapi dose", isURLSafe, 32},
	{"PULUMI_TOKEN", "pul-", isAlnum, 36},
	{"TAILSCALE_KEY", "tskey-", isURLSafe, 20},
	{"OPENSHIFT_TOKEN", "sha256~", isURLSafe, 40},

	// Secret stores
	{"VAULT_TOKEN", "hvs. hvb. hvr.", isURLSafe, 20},
	{"DOPPLER_TOKEN", "dp.pt. dp.st. dp.ct. dp.sa. dp.scim. dp.audit.", isDotted, 36},
	{"ONEPASSWORD_TOKEN", "ops_eyJ", isEncoded, 40},
	{"ONEPASSWORD_KEY", "A3-", isURLSafe, 36},
	{"AGE_KEY", "AGE-SECRET-KEY-", isURLSafe, 50},

	// Code hosting and builds
	{"GITHUB_PAT", "github_pat_", isURLSafe, 22},
	{"GITHUB_PAT", "ghp_", isAlnum, 20},
	{"GITHUB_TOKEN", "gho_ ghu_ ghr_", isAlnum, 20},
	{"GITHUB_TOKEN", "ghs_", isDotted, 20},
	{"GITLAB_TOKEN", "glpat- gldt- glrt- glrtr- glptt- glft- glcbt- glimt- gloas- glsoat- glffct- glagent- glwt- GR1348941", isDotted, 18},
	{"ATLASSIAN_TOKEN", "ATATT ATCTT ATBB BBDC-", isEncoded, 24},
	{"CIRCLECI_TOKEN", "CCIPAT_ CCIPRJ_", isURLSafe, 40},
	{"BUILDKITE_TOKEN", "bkua_ bkct_", isDotted, 36},
	{"SONAR_TOKEN", "squ_ sqp_ sqa_", isAlnum, 40},
	{"SOURCEGRAPH_TOKEN", "sgp_", isURLSafe, 40},
	{"POSTMAN_KEY", "PMAK-", isURLSafe, 40},

	// Packages
	{"NPM_TOKEN", "npm_", isAlnum, 30},
	{"PYPI_TOKEN", "pypi-", isURLSafe, 40},
	{"RUBYGEMS_KEY", "rubygems_", isAlnum, 40},
	{"NUGET_KEY", "oy2", isAlnum, 43},
	{"CRATES_TOKEN", "cio", isAlnum, 32},
	{"CLOJARS_TOKEN", "CLOJARS_", isAlnum, 40},
	{"DOCKER_TOKEN", "dckr_pat_ dckr_oat_", isURLSafe, 24},
	{"DOCKER_TOKEN", "SWMTKN-", isURLSafe, 40},
	{"JFROG_TOKEN", "AKCp cmVmdGtu", isBase64, 50},

	// Payments and shops
	{"STRIPE_KEY", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_", isAlnum, 16},
	{"STRIPE_WEBHOOK_SECRET", "whsec_", isBase64, 24},
	{"SQUARE_TOKEN", "sq0atp- sq0csp- sq0csb-", isURLSafe, 22},
	{"SQUARE_TOKEN", "EAAA", isEncoded, 56},
	{"PAYPAL_TOKEN", "A21AA", isURLSafe, 60},
	{"BRAINTREE_TOKEN", "access_token$production$ access_token$sandbox$", isBraintree, 40},
	{"PLAID_TOKEN", "access-production- access-development- access-sandbox-", isURLSafe, 36},
	{"RAZORPAY_KEY", "rzp_live_ rzp_test_", isAlnum, 14},
	{"PADDLE_KEY", "pdl_", isURLSafe, 40},
	{"FLUTTERWAVE_KEY", "FLWSECK", isURLSafe, 30},
	{"MERCADO_PAGO_TOKEN", "APP_USR-", isURLSafe, 50},
	{"SHOPIFY_TOKEN", "shpat_ shpss_ shpca_ shppa_", isAlnum, 30},
	{"SHIPPO_TOKEN", "shippo_live_ shippo_test_", isAlnum, 36},
	{"EASYPOST_KEY", "EZAK EZTK", isAlnum, 50},
	{"WALLET_KEY", "xprv", isAlnum, 100},

	// Chat and mail
	{"SLACK_TOKEN", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxc- xoxe- xoxe. xapp- xwfp-", isDotted, 16},
	{"SLACK_TOKEN", "xoxd-", isOpaque, 30},
	{"DISCORD_TOKEN", "mfa.", isURLSafe, 80},
	{"MATRIX_TOKEN", "syt_", isURLSafe, 28},
	{"FACEBOOK_TOKEN", "EAA", isAlnum, 80},
	{"TWITTER_TOKEN", "AAAAAAAAAAAAAAAAAAAAA", isOpaque, 60},
	{"TWILIO_SID", "AC", isHex, 32},
	{"TWILIO_KEY", "SK", isHex, 32},
	{"SENDGRID_KEY", "SG.", isDotted, 36},
	{"MAILGUN_KEY", "key-", isAlnum, 32},
	{"BREVO_KEY", "xkeysib- xsmtpsib-", isURLSafe, 60},
	{"MAILERSEND_KEY", "mlsn.", isAlnum, 40},
	{"RESEND_KEY", "re_", isURLSafe, 30},

	// Monitoring and work tools
	{"SENTRY_TOKEN", "sntrys_ sntryu_ sntrya_", isEncoded, 40},
	{"GRAFANA_TOKEN", "glc_ glsa_ eyJrIjoi", isEncoded, 32},
	{"NEW_RELIC_KEY", "NRAK- NRII- NRAA- NRIQ-", isURLSafe, 24},
	{"DYNATRACE_TOKEN", "dt0c01.", isDotted, 60},
	{"POSTHOG_KEY", "phx_", isAlnum, 40},
	{"NOTION_TOKEN", "ntn_ secret_", isAlnum, 40},
	{"LINEAR_KEY", "lin_api_ lin_oauth_", isAlnum, 32},
	{"FIGMA_TOKEN", "figd_", isURLSafe, 32},
	{"HUBSPOT_TOKEN", "pat-na1- pat-na2- pat-eu1-", isURLSafe, 36},
	{"DROPBOX_TOKEN", "sl.", isDotted, 100},
	{"CONTENTFUL_TOKEN", "CFPAT-", isURLSafe, 40},
	{"TYPEFORM_TOKEN", "tfp_", isDotted, 40},
	{"PREFECT_KEY", "pnu_ pnb_", isAlnum, 36},
	{"MAPBOX_TOKEN", "sk.eyJ", isDotted, 40},

	// Formats that services share
	{"JWT", "ZXlK", isOpaque, 60}, // encoded once more
	{"API_KEY", "sk_", isURLSafe, 30},
}
