"""scrapy_crawl.py START_URL: follows every link on the site, and keeps nothing."""
import sys

import scrapy
from scrapy.crawler import CrawlerProcess

START = sys.argv[1]


class Site(scrapy.Spider):
    name = "site"
    start_urls = [START]

    def parse(self, response):
        for href in set(response.xpath("//a/@href").getall()):
            if ":" not in href and not href.startswith("#"):
                yield response.follow(href)


process = CrawlerProcess(
    {
        "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
        "COOKIES_ENABLED": False,
        "HTTPPROXY_ENABLED": False,
        "LOG_ENABLED": False,
        "RETRY_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
    }
)
process.crawl(Site)
process.start()
