require ["fileinto"];
# rule:[Growers]
if allof (header :contains "from" "growers.example.test")
{
	fileinto "Suppliers";
}
# rule:[Wedding enquiries]
if allof (header :contains "subject" "wedding")
{
	fileinto "Weddings";
}
